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

opencv_deps = {}
if get_option('vision').allowed() and add_languages('cpp', native: false, required: false)
  # Debian has OpenCV's pkg-config file only in the package that needs every module of it, so this
  # looks for each module's header. Meson remembers for good that a compiler has not found a header,
  # so it looks for the file itself.
  whole_opencv = dependency('opencv5', 'opencv4', required: false)
  roots = whole_opencv.found() ? [whole_opencv.get_variable(pkgconfig: 'prefix', default_value: '/usr')] : []
  foreach root : get_option('cmake_prefix_path') + roots + ['/usr']
    foreach headers : [root / 'include/opencv5', root / 'include/opencv4']
      foreach module : ['dnn', 'imgproc', 'video']
        if module not in opencv_deps and fs.exists(headers / 'opencv2' / module + '.hpp')
          libraries = []
          foreach name : ['core', module]
            libraries += meson.get_compiler('cpp').find_library('opencv_' + name, dirs: root / 'lib')
          endforeach
          opencv_deps += {module: declare_dependency(compile_args: ['-isystem', headers], dependencies: libraries)}
        endif
      endforeach
    endforeach
  endforeach
endif

if inference != 'onnxruntime' and 'dnn' in opencv_deps
  network_dep = declare_dependency(sources: files('opencv.cc'), dependencies: opencv_deps['dnn'])
  inference = 'opencv'
endif

get_option('vision').require(network_dep.found(), error_message: 'it needs ONNX Runtime, or the module dnn of OpenCV')
summary('Faces and people', network_dep.found() ? 'with ' + inference : 'no')
if not network_dep.found()
  subdir_done()
endif

screen_deps = []
if 'imgproc' in opencv_deps and 'video' in opencv_deps
  screen_deps += declare_dependency(
    compile_args: '-DHAVE_FOLLOW',
    dependencies: [opencv_deps['imgproc'], opencv_deps['video'], gio_dep, gst_tag_dep, lcms_dep, pixbuf_dep],
    sources: files('../inputs/exif.c', '../inputs/imagefile.c', '../inputs/profile.c',
      'screen/follow.c', 'screen/grey.c', 'screen/imaging.cc', 'screen/pattern.c', 'screen/pursuit.c',
      'screen/watcher.c'),
  )
  tesseract_dep = dependency('tesseract', version: '>= 4.1', required: false, include_type: 'system')
  if tesseract_dep.found()
    # Its pkg-config file also names libraries that only its own program needs.
    screen_deps += declare_dependency(
      compile_args: '-DHAVE_TEXT',
      dependencies: [tesseract_dep.partial_dependency(compile_args: true, includes: true),
        cc.find_library('tesseract', dirs: tesseract_dep.get_variable(pkgconfig: 'libdir')), dependency('dl')],
      sources: files('screen/lines.c', 'screen/reader.c', 'screen/readings.c', 'screen/secrets.c', 'screen/text.c'),
    )
  endif
endif
summary({'Following': screen_deps.length() > 0, 'Text': screen_deps.length() > 1}, bool_yn: true)

model_dir = get_option('datadir') / 'glfx' / 'models'

vision_plugin = shared_module('gstglfxvision',
  '../inputs/findings.c',
  '../inputs/measure.c',
  '../inputs/shapetext.c',
  '../element/pacer.c',
  '../render/geometry.c',
  'analyser.c',
  'bodies.c',
  'closeup.c',
  'faces.c',
  'finder.c',
  'jobs.c',
  'model.c',
  'neural.c',
  'orientation.c',
  'person.c',
  'pixels.c',
  'plugin.c',
  'pusher.c',
  'selfie.c',
  'sighting.c',
  'tracker.c',
  'view.c',
  'watchdog.c',
  'yunet.c',
  # Before GCC 12, and for most loops after it, -O2 makes no vector code.
  c_args: [version_arg, '-DGLFX_MODEL_DIR="@0@"'.format(prefix / model_dir), '-ftree-vectorize', '-fno-trapping-math'],
  cpp_args: '-Wno-unused-parameter',
  include_directories: '..',
  dependencies: [gst_video_dep, dependency('gstreamer-base-1.0'), math_dep, network_dep, screen_deps],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: install_plugin_dir,
)

meson.add_devenv({'PATH': meson.current_source_dir()}, method: 'prepend')
configure_file(input: 'glfx-get-models', output: 'glfx-get-models', copy: true,
  install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_data('model-licences.txt', install_dir: model_dir)
meson.add_install_script('glfx-get-models', '--install', meson.project_source_root() / 'models', model_dir)
