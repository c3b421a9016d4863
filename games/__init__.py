from games import moved

moved.install()
