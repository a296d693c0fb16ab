package dev.weir.notify;

import java.time.Duration;

/** Makes one attempt to send a message to its destination. */
interface MessageSender {
  void send(String text, Duration timeout) throws Failure;

  /** What to do after a failure. */
  enum Remedy {
    /** The cause may pass in a moment. */
    RETRY,
    /** No message will get through for now. */
    STOP,
    /** This message was refused, and others may not be. */
    SKIP_MESSAGE,
    /** The message reached everyone who can be reached. */
    NONE
  }

  /** A failed attempt. Its message never holds the address, which may be a secret. */
  final class Failure extends Exception {
    final Remedy remedy;
    final Duration retryAfter;

    Failure(String why, Remedy remedy) {
      this(why, remedy, Duration.ZERO);
    }

    Failure(String why, Remedy remedy, Duration retryAfter) {
      super(why);
      this.remedy = remedy;
      this.retryAfter = retryAfter;
    }

    /** Describes a network failure by its kind alone, since its own text may name the address. */
    static Failure of(Throwable thrown, Duration timeout) {
      if (Thread.currentThread().isInterrupted()) {
        return new Failure("it was interrupted", Remedy.STOP);
      }
      for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
        if (cause instanceof java.net.SocketTimeoutException) {
          return new Failure("no answer within " + timeout.toMillis() + " ms", Remedy.RETRY);
        }
        if (cause instanceof java.net.UnknownHostException) {
          return new Failure("the host is unknown", Remedy.RETRY);
        }
        if (cause instanceof javax.net.ssl.SSLException) {
          return new Failure(
              "TLS failed; the server's certificate may be for another name, or not trusted by"
                  + " Java",
              Remedy.STOP);
        }
      }
      return new Failure("the connection was refused or broke", Remedy.RETRY);
    }
  }
}
