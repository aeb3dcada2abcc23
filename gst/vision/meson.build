# Debian has OpenCV's pkg-config file only in the package that needs every module of it. Meson
# remembers for good that a compiler has not found a header, so this looks for the file itself.
opencv_dep = dependency('opencv5', 'opencv4', required: false, include_type: 'system')
debian_headers = '/usr/include/opencv4'
has_vision = add_languages('cpp', native: false, required: get_option('vision')) and get_option('vision').require(
  opencv_dep.found() or import('fs').exists(debian_headers / 'opencv2/dnn.hpp'),
  error_message: 'it needs the module dnn of OpenCV',
).allowed()
summary('Faces and people', has_vision)
vision_plugin = []
if not has_vision
  subdir_done()
endif

if not opencv_dep.found()
  cpp = meson.get_compiler('cpp')
  opencv_dep = declare_dependency(
    compile_args: ['-isystem', debian_headers],
    dependencies: [cpp.find_library('opencv_core'), cpp.find_library('opencv_dnn')],
  )
endif

model_dir = get_option('datadir') / 'glfx' / 'models'

network = static_library('glfx-network', 'network.cc',
  cpp_args: '-Wno-unused-parameter',
  dependencies: [gst_dep, opencv_dep],
  gnu_symbol_visibility: 'hidden',
  include_directories: '..',
)
network_dep = declare_dependency(dependencies: opencv_dep, include_directories: '..', link_with: network)

vision_plugin = shared_module('gstglfxvision',
  '../coverage/maskmeta.c',
  '../element/pacer.c',
  '../render/geometry.c',
  'analyser.c',
  'detector.c',
  'faces.c',
  'person.c',
  'plugin.c',
  'pusher.c',
  'sampler.c',
  'tracker.c',
  c_args: [version_arg, '-DGLFX_MODEL_DIR="@0@"'.format(prefix / model_dir)],
  dependencies: [gst_video_dep, dependency('gstreamer-base-1.0'), math_dep, network_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: install_plugin_dir,
)

meson.add_devenv({'PATH': meson.current_source_dir()}, method: 'prepend')
configure_file(input: 'glfx-get-models', output: 'glfx-get-models', copy: true,
  install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_data('model-licences.txt', install_dir: model_dir)
meson.add_install_script('glfx-get-models', '--install', meson.project_source_root() / 'models', model_dir)
