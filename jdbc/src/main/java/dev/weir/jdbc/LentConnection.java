package dev.weir.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The connection as a handler gets it. To end the transaction would part effect from claim. */
record LentConnection(Transaction transaction) implements InvocationHandler {
  static Connection of(Transaction transaction) {
    return (Connection)
        Proxy.newProxyInstance(
            LentConnection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            new LentConnection(transaction));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A proxy is equal to itself alone.
  public @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    String name = method.getName();
    Object first = arguments == null ? null : arguments[0];
    if (name.equals("commit") || (name.equals("setAutoCommit") && Objects.equals(first, true))) {
      throw new IllegalStateException(
          "a handler must not call "
              + name
              + "(): Weir commits when it returns, and rolls back when it throws");
    }
    if (name.equals("setTransactionIsolation")) {
      throw new IllegalStateException(
          "the transaction began with the record's claim, before the handler was called; set the isolation level on the pool");
    }
    if (name.equals("rollback") && arguments == null) {
      // Not passed on: on a broken connection it would throw, and hide the handler's exception.
      transaction.doom();
      return null;
    }
    if (name.equals("equals")) {
      return proxy == first;
    }
    try {
      // Libraries close what they are given, and Weir has yet to commit.
      return name.equals("close") ? null : method.invoke(transaction.connection, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
