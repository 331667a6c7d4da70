"""One folder for each job: its public function, its decision, its result and its page."""
