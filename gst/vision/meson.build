# Debian has OpenCV's pkg-config file only in the package that needs every module of it.
opencv_args = ['-isystem', '/usr/include/opencv4']
opencv_deps = []
if add_languages('cpp', native: false, required: get_option('vision'))
  foreach module : ['core', 'dnn']
    opencv_deps += meson.get_compiler('cpp').find_library('opencv_' + module,
      has_headers: 'opencv2/' + module + '.hpp',
      header_args: opencv_args,
      required: get_option('vision'),
    )
  endforeach
endif
has_vision = opencv_deps.length() > 0 and opencv_deps[0].found() and opencv_deps[1].found()
summary('Faces and people', has_vision)
vision_plugin = []
if not has_vision
  subdir_done()
endif

model_dir = get_option('datadir') / 'glfx' / 'models'

network = static_library('glfx-network', 'network.cc',
  cpp_args: opencv_args + '-Wno-unused-parameter',
  dependencies: [gst_dep, opencv_deps],
  gnu_symbol_visibility: 'hidden',
  include_directories: '..',
)
network_dep = declare_dependency(dependencies: opencv_deps, include_directories: '..', link_with: network)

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

configure_file(input: 'glfx-get-models', output: 'glfx-get-models', copy: true,
  install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_data('model-licences.txt', install_dir: model_dir)
meson.add_install_script('glfx-get-models', '--install', meson.project_source_root() / 'models', model_dir)
