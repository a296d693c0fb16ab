package dev.weir.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Forwards connections to a loopback port, and cuts one at a chosen message from its client. */
final class CuttingProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final int target;
  private Predicate<String> cutsAt = message -> false;
  private boolean delivers;
  private boolean hasCut;

  CuttingProxy(int target) throws IOException {
    this.target = target;
    background(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Once. With {@code delivered}, the server acts on that message and only its answer is lost. */
  synchronized void cutAt(Predicate<String> message, boolean delivered) {
    cutsAt = message;
    delivers = delivered;
    hasCut = false;
  }

  /** Stops looking for the message, and tells whether it came. */
  synchronized boolean disarm() {
    cutsAt = message -> false;
    return hasCut;
  }

  private synchronized boolean cuts(String message) {
    boolean cuts = !hasCut && cutsAt.test(message);
    hasCut |= cuts;
    return cuts;
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      AtomicBoolean isMuted = new AtomicBoolean();
      background(() -> pump(server, client, answer -> !isMuted.get()));
      background(
          () ->
              pump(
                  client,
                  server,
                  message -> {
                    isMuted.compareAndSet(false, cuts(message));
                    return !isMuted.get() || delivers;
                  }));
    }
  }

  private static Void pump(Socket from, Socket to, Predicate<String> passes) throws IOException {
    try (from;
        to) {
      byte[] bytes = new byte[1 << 16];
      int length;
      while ((length = from.getInputStream().read(bytes)) > 0
          && passes.test(new String(bytes, 0, length, StandardCharsets.ISO_8859_1))) {
        to.getOutputStream().write(bytes, 0, length);
      }
      return null;
    }
  }

  /** Each thread ends with its socket, whose closing is no failure. */
  static void background(Callable<Void> work) {
    Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
