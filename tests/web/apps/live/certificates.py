import ssl
import subprocess

from tests.web.apps.live.standin import standing_in


def openssl(folder, arguments):
    subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)


def issued(folder, name="IP:127.0.0.1", usage="-addext keyUsage=keyCertSign"):
    """Makes a new authority, and with it `server.pem` and `server.key` for that name. Gives the authority's PEM."""
    folder.mkdir()
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    openssl(folder, f"{new} -keyout ca.key -out ca.pem -subj /CN={folder.name} {usage}")
    extensions = f"-addext subjectAltName={name} -addext basicConstraints=CA:FALSE"
    openssl(folder, f"{new} -keyout server.key -out server.pem -subj /CN=server -CA ca.pem -CAkey ca.key {extensions}")
    return (folder / "ca.pem").read_text()


def serving(folder):
    """A stand-in ResourceManager that uses the certificate in the folder."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem", folder / "server.key")
    return standing_in(tls=context)
