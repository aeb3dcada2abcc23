# The copy is all of glfx that the effects can see.
configure_file(input: 'glfx.h', output: 'glfx.h', copy: true)
install_headers('glfx.h', subdir: 'gstreamer-1.0/gst/glfx')
