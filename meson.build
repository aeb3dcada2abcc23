project('glfx', 'c',
  version: '0.3.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.62',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
  ),
  '-D_DEFAULT_SOURCE',
  language: 'c',
)

gst_version = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gst_version)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version)
gst_gl_dep = dependency('gstreamer-gl-1.0', version: gst_version)
gst_tag_dep = dependency('gstreamer-tag-1.0', version: gst_version)
gst_controller_dep = dependency('gstreamer-controller-1.0', version: gst_version)
csv_dep = cc.find_library('csv', has_headers: 'csv.h')
egl_dep = dependency('egl')
gio_dep = dependency('gio-2.0')
json_dep = dependency('json-glib-1.0', include_type: 'system')
lcms_dep = dependency('lcms2')
pixbuf_dep = dependency('gdk-pixbuf-2.0')
analytics_dep = dependency('gstreamer-analytics-1.0', required: get_option('analytics'))
math_dep = cc.find_library('m', required: false)

doc_dir = get_option('datadir') / 'doc/glfx'
install_subdir('docs', install_dir: doc_dir, strip_directory: true, exclude_directories: 'pictures/sources',
  exclude_files: ['elements.py', 'gallery.sh', 'showreel.sh'])

subdir('shaders')
subdir('gst')
subdir('tools/render')
alias_target('product', plugin, vision_plugin, is_disabler(glfx_render) ? [] : glfx_render)

gst_check_dep = dependency('gstreamer-check-1.0', version: gst_version, required: get_option('tests'))
if gst_check_dep.found()
  subdir('tests')
endif
