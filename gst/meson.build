sources = files(
  'bin/adapter.c',
  'bin/analysis.c',
  'bin/bin.c',
  'bin/children.c',
  'bin/importer.c',
  'bin/layerpad.c',
  'bin/layers.c',
  'bin/negotiation.c',
  'bin/routing.c',
  'bin/textures.c',
  'bin/timeline.c',
  'chain/access.c',
  'chain/animation.c',
  'chain/apply.c',
  'chain/colour.c',
  'chain/coverage.c',
  'chain/effect.c',
  'chain/frame.c',
  'chain/framing.c',
  'chain/messages.c',
  'chain/names.c',
  'chain/params.c',
  'chain/redaction.c',
  'compat/quirks.c',
  'coverage/maskedge.c',
  'coverage/polygons.c',
  'coverage/shapes.c',
  'element/caps.c',
  'element/description.c',
  'element/display.c',
  'element/element.c',
  'element/fence.c',
  'element/filter.c',
  'element/formatchoice.c',
  'element/group.c',
  'element/layout.c',
  'element/marked.c',
  'element/output.c',
  'element/pacer.c',
  'element/reframe.c',
  'element/register.c',
  'elements.c',
  'glsl/expression.c',
  'glsl/snippet.c',
  'glsl/splice.c',
  'glsl/tokens.c',
  'glsl/types.c',
  'inputs/analysers.c',
  'inputs/boxfile.c',
  'inputs/boxmeta.c',
  'inputs/boxwatch.c',
  'inputs/detections.c',
  'inputs/exif.c',
  'inputs/findings.c',
  'inputs/image.c',
  'inputs/imagefile.c',
  'inputs/layermeta.c',
  'inputs/measure.c',
  'inputs/profile.c',
  'inputs/shapetext.c',
  'inputs/stage.c',
  'inputs/suspect.c',
  'inputs/timedboxes.c',
  'render/abilities.c',
  'render/bitmap.c',
  'render/canary.c',
  'render/canvas.c',
  'render/colourspace.c',
  'render/cpu/cpu.c',
  'render/cpu/evaluate.c',
  'render/cpu/filters.c',
  'render/cpu/frame.c',
  'render/cpu/raster.c',
  'render/cpu/workspace.c',
  'render/debug.c',
  'render/draw.c',
  'render/faults.c',
  'render/filters/disc.c',
  'render/filters/gaussian.c',
  'render/filters/inpaint.c',
  'render/filters/lanczos.c',
  'render/filters/linear.c',
  'render/filters/mosaic.c',
  'render/filters/planar.c',
  'render/filters/shrink.c',
  'render/filters/streak.c',
  'render/geometry.c',
  'render/graph.c',
  'render/history.c',
  'render/llvmpipe/anchor.c',
  'render/llvmpipe/tiles.c',
  'render/llvmpipe/wide.c',
  'render/pass.c',
  'render/patches.c',
  'render/picture.c',
  'render/plan/gaussian.c',
  'render/plan/streak.c',
  'render/plan/weights.c',
  'render/planner/needs.c',
  'render/planner/planner.c',
  'render/program.c',
  'render/texture.c',
  'render/video/decode.c',
  'render/video/download.c',
  'render/video/encode.c',
  'render/video/format.c',
  'render/video/matrix.c',
  'render/video/output.c',
  'render/video/transfer.c',
  'render/video/video.c',
  'render/witness.c',
  'shader/assemble/assembly.c',
  'shader/assemble/code.c',
  'shader/assemble/conditionals.c',
  'shader/assemble/dialect.c',
  'shader/assemble/globals.c',
  'shader/assemble/hoist.c',
  'shader/assemble/modifier.c',
  'shader/assemble/shadertoy.c',
  'shader/assemble/source.c',
  'shader/assemble/statements.c',
  'shader/assemble/zeroing.c',
  'shader/formats/export.c',
  'shader/formats/formats.c',
  'shader/formats/isf.c',
  'shader/formats/json.c',
  'shader/formats/recipe.c',
  'shader/formats/settings.c',
  'shader/formats/transition.c',
  'shader/run/bindings.c',
  'shader/run/inputs.c',
  'shader/run/loader.c',
  'shader/run/manifest.c',
  'shader/run/passes.c',
  'shader/run/pointwise.c',
  'shader/run/samplers.c',
  'shader/run/slots.c',
  'shader/run/targets.c',
  'shader/run/userprogram.c',
  'shader/run/watch.c',
  'shader/shader.c',
)

library_deps = [
  analytics_dep,
  csv_dep,
  egl_dep,
  gio_dep,
  gst_controller_dep,
  gst_dep,
  gst_gl_dep,
  gst_tag_dep,
  gst_video_dep,
  json_dep,
  lcms_dep,
  math_dep,
  pixbuf_dep,
]

subdir('glfx')
subdir('effects')

# The compiler vectorises loops only at this level, and comparisons only if they cannot trap.
kernel_args = cc.get_supported_arguments('-ffp-contract=fast', '-fno-trapping-math')
instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512vbmi2', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
endif
kernels = []
foreach name, args : instruction_sets
  kernels += static_library('glfx-kernels-' + name, 'render/cpu/kernels.c',
    c_args: [kernel_args, args, '-DGLFX_KERNELS=glfx_kernels_' + name],
    dependencies: library_deps,
    gnu_symbol_visibility: 'hidden',
    override_options: 'optimization=3',
  )
endforeach

internals = static_library('glfx-internals', sources, shaders,
  c_args: analytics_dep.found() ? '-DHAVE_ANALYTICS' : [],
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  include_directories: shaders_include,
  link_whole: [effects, kernels],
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
  link_args: cc.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'hidden.map',
  ),
  link_depends: 'hidden.map',
  link_whole: internals,
  version: '0.3.0',
  install: true,
)
library_dep = declare_dependency(
  dependencies: gst_dep,
  include_directories: include_directories('..'),
  link_with: library,
)

import('pkgconfig').generate(
  filebase: 'gstreamer-glfx-1.0',
  name: 'glfx',
  description: 'Write OpenGL video effects for GStreamer',
  libraries: ['-L${libdir}', '-lgstglfx-1.0'] + (install_rpath == '' ? [] : ['-Wl,-rpath,${libdir}']),
  requires: gst_dep,
  subdirs: 'gstreamer-1.0',
)

version_arg = '-DGLFX_VERSION="@0@"'.format(meson.project_version())
plugin = shared_module('gstglfx', 'plugin.c',
  c_args: version_arg,
  dependencies: gst_dep,
  link_with: library,
  install: true,
  install_dir: install_plugin_dir,
  install_rpath: install_rpath,
)
plugin_dir = meson.current_build_dir()

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', plugin_dir)
if import('fs').is_dir('../models')
  devenv.set('GLFX_MODEL_PATH', meson.project_source_root() / 'models')
endif
meson.add_devenv(devenv)

subdir('vision')
