tilescope_add_subfolders()
