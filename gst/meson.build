sources = files(
  'bin/adapter.c',
  'bin/bin.c',
  'bin/children.c',
  'bin/formats.c',
  'bin/importer.c',
  'bin/layerpad.c',
  'bin/layers.c',
  'bin/timeline.c',
  'bin/transfer.c',
  'effect/access.c',
  'effect/animation.c',
  'effect/boxmeta.c',
  'effect/boxwatch.c',
  'effect/caps.c',
  'effect/colour.c',
  'effect/coverage.c',
  'effect/detections.c',
  'effect/effect.c',
  'effect/element.c',
  'effect/exif.c',
  'effect/fence.c',
  'effect/host.c',
  'effect/image.c',
  'effect/imagefile.c',
  'effect/layermeta.c',
  'effect/movedmeta.c',
  'effect/params.c',
  'effect/redaction.c',
  'effect/register.c',
  'effects/bloom.c',
  'effects/blur.c',
  'effects/cube.c',
  'effects/fireflies.c',
  'effects/fog.c',
  'effects/grade.c',
  'effects/group/description.c',
  'effects/group/group.c',
  'effects/group/layout.c',
  'effects/key.c',
  'effects/maskmix.c',
  'effects/motionblur.c',
  'effects/pixelate.c',
  'effects/radialblur.c',
  'effects/redact.c',
  'effects/shader/assembly.c',
  'effects/shader/bindings.c',
  'effects/shader/code.c',
  'effects/shader/dialect.c',
  'effects/shader/globals.c',
  'effects/shader/hoist.c',
  'effects/shader/loader.c',
  'effects/shader/modifier.c',
  'effects/shader/program.c',
  'effects/shader/samplers.c',
  'effects/shader/settings.c',
  'effects/shader/shader.c',
  'effects/shader/shadertoy.c',
  'effects/shader/slots.c',
  'effects/shader/source.c',
  'effects/shader/statements.c',
  'effects/shader/watch.c',
  'effects/theatre.c',
  'effects/vignette.c',
  'effects/water.c',
  'elements.c',
  'render/abilities.c',
  'render/canary.c',
  'render/canvas.c',
  'render/compile.c',
  'render/curve.c',
  'render/decode.c',
  'render/debug.c',
  'render/display.c',
  'render/draw.c',
  'render/encode.c',
  'render/faults.c',
  'render/format.c',
  'render/gaussian.c',
  'render/geometry.c',
  'render/matrix.c',
  'render/mosaic.c',
  'render/picture.c',
  'render/program.c',
  'render/quad.c',
  'render/shrink.c',
  'render/snippet.c',
  'render/splice.c',
  'render/streak.c',
  'render/texture.c',
  'render/tokens.c',
  'render/transfer.c',
  'render/video.c',
)

library_deps = [
  analytics_dep,
  egl_dep,
  gio_dep,
  gst_controller_dep,
  gst_dep,
  gst_gl_dep,
  gst_tag_dep,
  gst_video_dep,
  math_dep,
  pixbuf_dep,
]

internals = static_library('glfx-internals', sources, shaders,
  c_args: analytics_dep.found() ? '-DHAVE_ANALYTICS' : [],
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  include_directories: shaders_include,
)
# For tests and fuzzers that call what the library hides.
internals_dep = declare_dependency(
  dependencies: library_deps,
  include_directories: include_directories('.'),
  link_with: internals,
)

prefix = get_option('prefix')
install_plugin_dir = get_option('pluginsdir')
if install_plugin_dir == ''
  # GStreamer looks in its own folder and in the user's, but not under /usr/local.
  if prefix == '/usr/local'
    install_plugin_dir = gst_dep.get_variable('pluginsdir')
  elif prefix.endswith('/.local')
    install_plugin_dir = 'share/gstreamer-1.0/plugins'
  else
    install_plugin_dir = get_option('libdir') / 'gstreamer-1.0'
  endif
endif
summary('Plugin folder', prefix / install_plugin_dir)

# So that the library is found under any prefix, with no ldconfig.
install_rpath = prefix == '/usr' ? '' : prefix / get_option('libdir')

library = shared_library('gstglfx-1.0',
  dependencies: library_deps,
  link_whole: internals,
  version: '0.1.0',
  install: true,
)
library_dep = declare_dependency(
  dependencies: gst_dep,
  include_directories: include_directories('..'),
  link_with: library,
)
install_headers('glfx/glfx.h', subdir: 'gstreamer-1.0/gst/glfx')
import('pkgconfig').generate(
  filebase: 'gstreamer-glfx-1.0',
  name: 'glfx',
  description: 'Write OpenGL video effects for GStreamer',
  libraries: ['-L${libdir}', '-lgstglfx-1.0'] + (install_rpath == '' ? [] : ['-Wl,-rpath,${libdir}']),
  requires: gst_dep,
  subdirs: 'gstreamer-1.0',
)

plugin = shared_module('gstglfx', 'plugin.c',
  c_args: '-DGLFX_VERSION="@0@"'.format(meson.project_version()),
  dependencies: gst_dep,
  link_with: library,
  install: true,
  install_dir: install_plugin_dir,
  install_rpath: install_rpath,
)
plugin_dir = meson.current_build_dir()

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', plugin_dir)
meson.add_devenv(devenv)

subdir('tools')
