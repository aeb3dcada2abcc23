# Each name is a program in check/ that defines add_tests(); see support/suite.h.
# These run on every flavour of GL.
checks = [
  'api',
  'atmosphere',
  'bin',
  'compositions',
  'dither',
  'film',
  'fit',
  'formats',
  'fusion',
  'gaussian',
  'groups',
  'hdr',
  'key',
  'looks',
  'lut',
  'marks',
  'masks',
  'memory',
  'overlay',
  'planes',
  'planner',
  'properties',
  'redact',
  'regions',
  'roi',
  'sampled',
  'secrets',
  'sequences',
  'shader_formats',
  'shader_modifiers',
  'shader_sources',
  'shader_uniforms',
  'shader_whole',
  'shapes',
  'streaks',
  'support',
  'theatre',
]

# For these, one flavour is enough.
core_checks = [
  'analysers',
  'animate',
  'boxfile',
  'display',
  'executors',
  'hosts',
  'layers',
  'lesser',
  'limits',
  'numbers',
  'outside',
  'pacing',
  'pointer',
  'refusals',
  'shader_parsing',
  'stalls',
  'textures',
  'upstream',
]

# These run on one flavour too, but with -Dthorough=true on all, and on one in their long form.
stress_checks = ['failures', 'lifecycle', 'sweeps']

# These count GL's draws and textures, so the CPU must leave the work to it.
gl_checks = ['fusion', 'textures']

# The CPU does much of what these test, so they run again without it.
checks_of_both = ['animate', 'fit', 'gaussian', 'masks', 'planes', 'redact', 'secrets', 'stalls', 'streaks']

# The suite `slow` runs only when it is asked for, or with -Dthorough=true.
if not get_option('thorough')
  add_test_setup('quick', exclude_suites: 'slow', is_default: true)
endif
slow_checks = ['executors']

if analytics_dep.found()
  core_checks += 'analytics'
endif

gl_flavours = {
  # This one has the shader optimiser on, as users do.
  'gl-core': {'GST_GL_API': 'opengl3', 'GALLIVM_PERF': ''},
}
if 'gles2' in gst_gl_dep.get_variable('gl_apis').split()
  gl_flavours += {
    # One flavour takes the paths that a GPU would, so that they are tested without one.
    'gles3': {'GST_GL_API': 'gles2', 'GLFX_DEBUG': 'poison,as-gpu'},
    'gles2': {'GST_GL_API': 'gles2', 'MESA_GLES_VERSION_OVERRIDE': '2.0'},
  }
endif

if get_option('thorough')
  core = {'GST_GL_API': 'opengl3', 'GLFX_TEST_FLAVOUR': 'gl-core'}
  gl_flavours += {
    'gl21': {'GST_GL_API': 'opengl', 'MESA_GL_VERSION_OVERRIDE': '2.1', 'MESA_GLSL_VERSION_OVERRIDE': '120'},
    'zink': core + {'GALLIUM_DRIVER': 'zink', 'LIBGL_ALWAYS_SOFTWARE': '1', 'GLFX_DEBUG': 'poison,as-gpu'},
    'glx': core + {'GST_GL_PLATFORM': 'glx', 'GLFX_DEBUG': 'poison,no-cpu'},
  }
endif

subdir('examples')

test_env = {
  # The frames are small, so Mesa's software renderer spends its time compiling. This halves it.
  'GALLIVM_PERF': 'nopt',
  'GLFX_DEBUG': 'poison',
  'GLFX_SOURCE_DIR': meson.project_source_root(),
  'GST_GL_PLATFORM': 'egl',
  'GST_GL_WINDOW': 'egl-device',
  'GST_PLUGIN_PATH': plugin_dir,
  'GST_REGISTRY': meson.project_build_root() / 'registry.bin',
  'MESA_SHADER_CACHE_DIR': meson.project_build_root() / 'shader-cache',
  'MESA_SHADER_CACHE_DISABLE': 'false',
}
# Meson has glibc overwrite all freed memory, which costs a tenth of the time.
if not get_option('thorough')
  test_env += {'MALLOC_PERTURB_': '0'}
endif

subdir('support')

# An older GES belongs to another installation of GStreamer.
ges_dep = dependency('gst-editing-services-1.0', version: '>= ' + gst_dep.version(),
  required: false,
  include_type: 'system',
)
extra_deps = {
  'api': library_dep,
  'memory': dependency('gstreamer-allocators-1.0'),
  'overlay': lcms_dep,
  'pacing': library_dep,
  'shader_parsing': internals_dep,
}
if ges_dep.found()
  extra_deps += {'hosts': declare_dependency(dependencies: ges_dep, compile_args: '-DHAVE_GES')}
endif

foreach name : checks + core_checks + stress_checks
  program = executable('check-' + name, 'check' / name + '.c',
    dependencies: [support_dep, extra_deps.get(name, [])],
  )
  sweeps = name in stress_checks and get_option('thorough')
  if sweeps or (name in ['secrets', 'shapes'] and get_option('thorough'))
    env = test_env + gl_flavours['gl-core'] + {'GLFX_TEST_THOROUGH': '1'}
    test(name, program, suite: 'thorough', env: env, depends: plugin, timeout: 1200, priority: 1)
  endif
  foreach flavour : name in checks or sweeps ? gl_flavours.keys() : ['gl-core']
    env = test_env + {'GLFX_TEST_FLAVOUR': flavour} + gl_flavours[flavour]
    # GStreamer 1.22 itself leaks in these: a display that fails, a child whose property a launch
    # line sets, and much of GES and ximagesrc.
    if name in ['display', 'hosts']
      env += {'GST_TRACERS': '', 'LSAN_OPTIONS': 'detect_leaks=0'}
    endif
    if name == 'outside'
      env += {'GST_PLUGIN_PATH': plugin_dir + ':' + sway_dir}
    endif
    if name in gl_checks
      env += {'GLFX_DEBUG': env['GLFX_DEBUG'] + ',no-cpu'}
    endif
    test(name, program, suite: name in slow_checks ? [flavour, 'slow'] : flavour, env: env,
      depends: [plugin, vision_plugin, sway], timeout: 180)
    if name in checks_of_both and flavour == 'gl-core'
      test(name + '-on-gl', program, suite: [flavour, 'slow'], env: env + {'GLFX_DEBUG': 'poison,no-cpu'},
        depends: plugin, timeout: 180)
    endif
    if name == 'stalls'
      test(name + '-as-gpu', program, suite: [flavour, 'slow'], env: env + {'GLFX_DEBUG': 'poison,as-gpu'},
        depends: plugin, timeout: 180)
    endif
    if name == 'outside'
      env += {
        'GST_PLUGIN_PATH': plugin_dir + ':' + released_sway_dir,
        'GST_REGISTRY': released_sway_dir / 'registry.bin',
      }
      test('released', program, suite: flavour, env: env, depends: [plugin, released_sway])
    endif
    # Planes are packed or not, so the formats run again the other way.
    if name == 'formats' and (flavour == 'gl-core' or get_option('thorough'))
      env += {'GLFX_DEBUG': env['GLFX_DEBUG'] == 'poison' ? 'poison,no-packing' : 'poison'}
      test(name + '-again', program, suite: [flavour, 'slow'], env: env, depends: plugin, timeout: 180)
    endif
  endforeach
endforeach

if 'gles2' in gl_flavours
  test('sparse', executable('check-sparse', 'check/sparse.c', dependencies: support_dep),
    suite: 'gles2', env: test_env + gl_flavours['gles2'], depends: plugin, timeout: 180)
endif

test('kernels', executable('kernels', 'kernels/kernels.c', dependencies: internals_dep), suite: 'gl-core')

subdir('benchmarks')
subdir('camera')
subdir('drivers')
subdir('fuzz')
subdir('tools')
