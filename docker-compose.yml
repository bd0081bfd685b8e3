services:
  latentia:
    build: .
    init: true
    restart: unless-stopped
    ports:
      # Reachable from this machine only. docs/server.md says how to open it to a network.
      - "127.0.0.1:8000:8000"
    environment:
      LATENTIA_ALLOWED_HOSTS: localhost
    volumes:
      - data:/data

volumes:
  data:
