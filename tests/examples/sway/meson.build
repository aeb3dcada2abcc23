sway = shared_module('gstsway', 'sway.c', dependencies: library_dep)
sway_dir = meson.current_build_dir()
