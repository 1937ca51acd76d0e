package dev.tideline.testkit.consumer;

import dev.tideline.testkit.server.Login;
import dev.tideline.testkit.server.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;

/** H2's driver, with a test's own say over each call. H2 itself refuses the setting that these URLs end in. */
final class WrappedDriver extends org.h2.Driver implements AutoCloseable {
    /** Sees each call on a connection or its statements first. */
    @FunctionalInterface
    interface Interceptor {
        /** Returns whether the call goes on to the real object. */
        boolean before(Connection real, String method, Object[] arguments) throws SQLException;
    }

    private final String suffix = ";WRAPPED=" + UUID.randomUUID();
    private final Interceptor interceptor;

    WrappedDriver(Interceptor interceptor) throws SQLException {
        this.interceptor = interceptor;
        DriverManager.registerDriver(this);
    }

    /** The same database, reached through this driver. */
    TestDatabase over(TestDatabase database) {
        Login login = new Login(database.url() + suffix, database.user(), database.password());
        return new TestDatabase(database.engine(), login, database.schema(), () -> {});
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        if (!url.endsWith(suffix)) {
            return null;
        }
        Connection real = super.connect(url.replace(suffix, ""), properties);
        return wrap(Connection.class, real, real);
    }

    private <T> T wrap(Class<T> type, Object real, Connection connection) {
        return type.cast(Proxy.newProxyInstance(
                WrappedDriver.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    String name = (real instanceof Statement ? "Statement." : "") + method.getName();
                    if (!interceptor.before(connection, name, arguments == null ? new Object[0] : arguments)) {
                        return null;
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Statement ? wrap(method.getReturnType(), result, connection) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Override
    public void close() throws SQLException {
        DriverManager.deregisterDriver(this);
    }
}
