"""What makes the site an app on a phone: its manifest, icons and service worker."""
