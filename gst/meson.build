sources = files(
  'plugin.c',
  'render/display.c',
  'render/tokens.c',
  'effect/animation.c',
  'effect/layermeta.c',
  'effects/cube.c',
  'bin/adapter.c',
  'bin/bin.c',
  'bin/children.c',
  'bin/formats.c',
  'bin/layerpad.c',
  'bin/layers.c',
  'bin/timeline.c',
  'bin/transfer.c',
)

plugin = shared_module('gstglfx', sources, dependencies: [gst_dep, gst_video_dep, gst_gl_dep, egl_dep, gst_controller_dep, math_dep])
plugin_dir = meson.current_build_dir()
subdir('tools')
