package dev.weir.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Forwards connections to a loopback port until a client sends a chosen text. From then on it takes
 * connections and passes nothing on, as a server that hangs would.
 */
final class SilentProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final int target;
  private final String lastWords;
  private volatile boolean isSilent;

  /** With an empty text, it is silent from the start. */
  SilentProxy(int target, String lastWords) throws IOException {
    this.target = target;
    this.lastWords = lastWords;
    this.isSilent = lastWords.isEmpty();
    CuttingProxy.background(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      sockets.add(client);
      if (!isSilent) {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
        sockets.add(server);
        CuttingProxy.background(() -> pump(client, server));
        CuttingProxy.background(() -> pump(server, client));
      }
    }
  }

  private Void pump(Socket from, Socket to) throws IOException {
    byte[] bytes = new byte[1 << 16];
    int length;
    while ((length = from.getInputStream().read(bytes)) > 0) {
      if (isSilent
          || new String(bytes, 0, length, StandardCharsets.ISO_8859_1).contains(lastWords)) {
        isSilent = true;
        break;
      }
      to.getOutputStream().write(bytes, 0, length);
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
