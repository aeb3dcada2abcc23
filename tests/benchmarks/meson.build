executable('glfx-bench', 'cases.c', 'main.c', 'runner.c',
  dependencies: [gst_dep, gst_gl_dep, gst_check_dep],
)
