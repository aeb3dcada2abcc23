hide_boxes = executable('hide-boxes', 'hide-boxes.c', dependencies: [gst_dep, gst_video_dep])

subdir('sway')
subdir('released')
