plugin = shared_module('gstglfx', 'plugin.c', dependencies: gst_dep)
plugin_dir = meson.current_build_dir()
