executable('glfx-survey', 'survey.c', dependencies: support_dep)
