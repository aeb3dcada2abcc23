fs = import('fs')

# The distribution's Python is the one that has its GStreamer bindings.
python = find_program('/usr/bin/python3', 'python3')

tools_env = environment(test_env + {
  'GLFX_STOCK_PLUGIN_DIR': gst_dep.get_variable('pluginsdir'),
  'LC_ALL': 'C.UTF-8',
  'PYTHONDONTWRITEBYTECODE': '1',
})
tools_env.prepend('PATH', fs.parent(glfx_render.full_path()), fs.parent(hide_boxes.full_path()))

foreach name : ['cookbook', 'reference', 'render']
  test(name, python, args: files(name + '.py'), suite: 'tools', env: tools_env,
    depends: [plugin, glfx_render, hide_boxes], timeout: 300)
endforeach

# For .ci/lint.
executable('assemble', 'assemble.c', dependencies: internals_dep)
