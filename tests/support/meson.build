support_deps = [
  dependency('gdk-pixbuf-2.0'),
  gio_dep,
  gst_check_dep,
  gst_controller_dep,
  gst_dep,
  gst_gl_dep,
  gst_video_dep,
  math_dep,
]

support_dep = declare_dependency(
  link_with: static_library('support',
    'compare.c',
    'context.c',
    'files.c',
    'frame.c',
    'picture.c',
    'pipeline.c',
    'reference.c',
    'rig.c',
    'scenes.c',
    'suite.c',
    dependencies: support_deps,
  ),
  include_directories: '.',
  dependencies: support_deps,
)
