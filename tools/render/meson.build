render_deps = []
foreach name, version : {
    'libavcodec': '>= 59.37', 'libavfilter': '>= 8.44', 'libavformat': '>= 59.27', 'libavutil': '>= 57.28',
    'libtiff-4': '>= 4.0', 'gstreamer-app-1.0': gst_version}
  render_deps += dependency(name, version: version, required: get_option('render'), include_type: 'system',
    disabler: true)
endforeach

pipewire_dep = dependency('libpipewire-0.3', version: '>= 0.3.48', required: false, include_type: 'system')
if pipewire_dep.found()
  render_deps += declare_dependency(sources: files('camera/pipewire.c'), compile_args: '-DHAVE_PIPEWIRE',
    dependencies: pipewire_dep)
endif
summary('PipeWire cameras', pipewire_dep.found(), bool_yn: true)

page = custom_target(output: ['page.h', 'page.c'], command: embed, input: files('review/page/page.html',
  'review/page/page.css', 'review/page/boxes.js', 'review/page/cards.js', 'review/page/page.js', 'review/page/player.js',
  'review/page/stage.js', 'review/page/timeline.js'))

glfx_render = executable('glfx-render',
  '../../gst/inputs/exif.c', '../../gst/inputs/findings.c', '../../gst/inputs/measure.c', '../../gst/inputs/profile.c',
  '../../gst/render/geometry.c',
  'backward.c', 'batch.c', 'describe.c', 'filter.c', 'frames.c', 'inspect.c', 'interrupt.c', 'main.c', 'options.c',
  'pipeline.c', 'preview.c', 'progress.c', 'render.c', 'report.c', 'run.c', 'session.c', 'sidedata.c',
  'camera/loopback.c', 'camera/mode.c', 'camera/serve.c',
  'input/decoder.c', 'input/demuxer.c', 'input/display.c', 'input/input.c', 'input/source.c', 'input/still.c',
  'output/draft.c', 'output/encoder.c', 'output/formats.c', 'output/muxer.c', 'output/sound.c', 'output/video.c',
  'review/boxlog.c', 'review/copy.c', 'review/glides.c', 'review/moments.c', 'review/rerun.c', 'review/review.c',
  'review/summary.c', 'review/thumbnails.c', page,
  c_args: [version_arg, '-DGLFX_DOC_DIR="@0@"'.format(get_option('prefix') / doc_dir)],
  dependencies: [gio_dep, gst_tag_dep, gst_video_dep, json_dep, lcms_dep, math_dep, pixbuf_dep, render_deps],
  include_directories: '../../gst',
  install: true,
)
if not is_disabler(glfx_render)
  install_man('glfx-render.1')
  install_data('completion.bash', rename: 'glfx-render',
    install_dir: get_option('datadir') / 'bash-completion/completions')
endif
summary('glfx-render', not is_disabler(glfx_render), bool_yn: true)
