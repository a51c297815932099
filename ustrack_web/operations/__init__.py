"""What an administrator needs to run the site: the audit log, status, backups and clean-up."""
