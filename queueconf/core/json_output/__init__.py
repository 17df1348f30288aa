"""The JSON that the commands print and the API sends. It is public: fields may be added, and none may go."""
