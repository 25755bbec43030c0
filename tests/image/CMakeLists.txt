druse_tests(image DEPENDS druse_image)
druse_test_files(image make_images.py)
