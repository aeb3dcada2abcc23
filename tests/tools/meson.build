fs = import('fs')

# The programs and the Python bindings must be of the GStreamer that the plugin is built against.
gst_tools_dir = gst_dep.get_variable('toolsdir')
python = find_program(gst_tools_dir / 'python3', 'python3')

tools_env = environment(test_env + {
  'GLFX_MOCK_CAMERAS': mock_cameras.full_path(),
  'LC_ALL': 'C.UTF-8',
  'PYTHONDONTWRITEBYTECODE': '1',
})
tools_env.prepend('PATH', fs.parent(glfx_render.full_path()), fs.parent(hide_boxes.full_path()),
  fs.parent(glfx_traffic.full_path()), gst_tools_dir)

tools_env.set('GST_REGISTRY', meson.current_build_dir() / 'registry.bin')
if get_option('thorough')
  tools_env.set('GLFX_TEST_THOROUGH', '1')
endif

quick_tools = ['camera', 'cookbook', 'delivery', 'detection', 'framing', 'logs', 'matte', 'options', 'preview',
  'redaction', 'reference', 'render']
slow_tools = ['commands', 'media', 'neighbours', 'recordings', 'review', 'screens', 'traffic', 'vision']

foreach name : slow_tools + quick_tools
  test(name, python, args: files(name + '.py'), suite: name in slow_tools ? ['tools', 'slow'] : 'tools', env: tools_env,
    depends: [plugin, glfx_render, vision_plugin, hide_boxes, glfx_traffic, mock_cameras], timeout: 900, priority: 1)
endforeach

# For .ci/lint.
executable('assemble', 'assemble.c', dependencies: internals_dep)
