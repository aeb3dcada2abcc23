# These hold their own copy of the elements, so they must not see the plugin.
targets = files('targets.c', '../../gst/vision/screen/secrets.c')
replay = executable('fuzz-replay', 'replay.c', targets, dependencies: [internals_dep, gst_check_dep])
test('fuzz-replay', replay,
  env: {'GLFX_SOURCE_DIR': meson.project_source_root(), 'GST_REGISTRY_DISABLE': 'yes'},
  suite: 'gl-core',
  timeout: 180,
)

# It links only with Clang; see ./dev fuzz.
executable('glfx-fuzz', 'libfuzzer.c', targets,
  build_by_default: false,
  dependencies: internals_dep,
  link_args: '-fsanitize=fuzzer',
)
