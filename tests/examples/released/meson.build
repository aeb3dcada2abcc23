# The same plugin, as it would have been built against the header of 0.1.0. That copy never changes.
released_sway = shared_module('gstsway', '../sway/sway.c', dependencies: gst_dep, link_with: library)
released_sway_dir = meson.current_build_dir()
