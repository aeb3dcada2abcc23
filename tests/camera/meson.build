mock_cameras = shared_module('mock-cameras', 'mock.c', dependencies: dependency('dl'), override_options: 'b_sanitize=none')
