"""The "Replay jobs" pages run a saved list of jobs through the simulator, on a draft and on its base."""
