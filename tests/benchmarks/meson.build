runner_deps = [gst_dep, gst_gl_dep, gst_check_dep]
runner = static_library('runner', 'runner.c', dependencies: runner_deps)

executable('glfx-bench', 'cases.c', 'main.c', dependencies: runner_deps, link_with: runner)
glfx_traffic = executable('glfx-traffic', 'traffic.c', dependencies: runner_deps, link_with: runner)
executable('glfx-soak', 'soak.c', dependencies: gst_video_dep)

ffmpeg_deps = [dependency('libavfilter', required: false), dependency('libavutil', required: false)]
if ffmpeg_deps[0].found()
  executable('glfx-contender', 'contender.c', dependencies: runner_deps + ffmpeg_deps, link_with: runner)
endif
