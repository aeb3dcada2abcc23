fs = import('fs')
vision_plugin = []
inference = get_option('inference')
network_dep = dependency('', required: false)

if get_option('vision').allowed() and inference != 'opencv'
  onnxruntime_dep = dependency('libonnxruntime', required: false, include_type: 'system')
  # The builds of conda-forge have no pkg-config file.
  foreach root : onnxruntime_dep.found() ? [] : get_option('cmake_prefix_path')
    headers = root / 'include/onnxruntime/core/session'
    if fs.exists(headers / 'onnxruntime_c_api.h')
      onnxruntime_dep = declare_dependency(
        compile_args: ['-isystem', headers],
        dependencies: cc.find_library('onnxruntime', dirs: root / 'lib'),
      )
    endif
  endforeach
  if onnxruntime_dep.found()
    network_dep = declare_dependency(sources: files('onnxruntime.c'), dependencies: onnxruntime_dep)
    inference = 'onnxruntime'
  endif
endif

if get_option('vision').allowed() and inference != 'onnxruntime' and add_languages('cpp', native: false, required: false)
  opencv_dep = dependency('opencv5', 'opencv4', required: false, include_type: 'system')
  # Debian has OpenCV's pkg-config file only in the package that needs every module of it. Meson
  # remembers for good that a compiler has not found a header, so this looks for the file itself.
  foreach root : get_option('cmake_prefix_path') + ['/usr']
    foreach headers : [root / 'include/opencv5', root / 'include/opencv4']
      if not opencv_dep.found() and fs.exists(headers / 'opencv2/dnn.hpp')
        modules = []
        foreach module : ['opencv_core', 'opencv_dnn']
          modules += meson.get_compiler('cpp').find_library(module, dirs: root / 'lib')
        endforeach
        opencv_dep = declare_dependency(compile_args: ['-isystem', headers], dependencies: modules)
      endif
    endforeach
  endforeach
  if opencv_dep.found()
    network_dep = declare_dependency(sources: files('opencv.cc'), dependencies: opencv_dep)
    inference = 'opencv'
  endif
endif

get_option('vision').require(network_dep.found(), error_message: 'it needs ONNX Runtime, or the module dnn of OpenCV')
summary('Faces and people', network_dep.found() ? 'with ' + inference : 'no')
if not network_dep.found()
  subdir_done()
endif

model_dir = get_option('datadir') / 'glfx' / 'models'

vision_plugin = shared_module('gstglfxvision',
  '../inputs/findings.c',
  '../element/pacer.c',
  '../render/geometry.c',
  'analyser.c',
  'bodies.c',
  'closeup.c',
  'faces.c',
  'finder.c',
  'jobs.c',
  'model.c',
  'orientation.c',
  'person.c',
  'pixels.c',
  'plugin.c',
  'pusher.c',
  'sighting.c',
  'tracker.c',
  'view.c',
  'watchdog.c',
  'yunet.c',
  # Before GCC 12, and for most loops after it, -O2 makes no vector code.
  c_args: [version_arg, '-DGLFX_MODEL_DIR="@0@"'.format(prefix / model_dir), '-ftree-vectorize', '-fno-trapping-math'],
  cpp_args: '-Wno-unused-parameter',
  include_directories: '..',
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
