"""From a download of submissions to marks and feedback."""
