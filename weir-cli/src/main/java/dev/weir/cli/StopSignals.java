package dev.weir.cli;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Handles SIGTERM and SIGINT in place of the JVM, whose shutdown would delete a batch's working
 * files under it. The JDK's only way is {@code sun.misc.Signal}, which javac will not name without
 * a warning.
 */
final class StopSignals {
  private StopSignals() {}

  /** The first signal runs the action, and a second one ends the process. */
  static void onStop(Runnable action) {
    AtomicBoolean heard = new AtomicBoolean();
    Runnable once =
        () -> {
          if (heard.getAndSet(true)) {
            System.exit(ExitCode.COULD_NOT_RUN.number());
          }
          action.run();
        };
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.lookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(once);
      Object proxy =
          MethodHandleProxies.asInterfaceInstance(
              handler, MethodHandles.dropArguments(run, 0, signal));
      for (String name : List.of("TERM", "INT")) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
      }
    } catch (ReflectiveOperationException e) {
      throw new WeirException(
          ExitCode.COULD_NOT_RUN, "This Java lets no program hear a signal.", e);
    }
  }
}
