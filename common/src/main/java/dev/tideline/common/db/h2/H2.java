package dev.tideline.common.db.h2;

import dev.tideline.common.db.Failure;
import dev.tideline.common.db.Failures;
import dev.tideline.common.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.h2.api.ErrorCode;

/** What H2 does its own way in every mode. */
final class H2 {
    private H2() {}

    static void prepare(Connection connection, Duration lockTimeout) throws SQLException {
        Sql.execute(connection, "SET TIME ZONE 'UTC'; SET LOCK_TIMEOUT " + lockTimeout.toMillis());
    }

    static Failure classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case ErrorCode.CONNECTION_BROKEN_1,
                    ErrorCode.DATABASE_IS_CLOSED,
                    ErrorCode.DATABASE_CALLED_AT_SHUTDOWN,
                    ErrorCode.OBJECT_CLOSED -> Failure.CONNECTION;
            case ErrorCode.CONCURRENT_UPDATE_1, ErrorCode.ROW_NOT_FOUND_WHEN_DELETING_1 -> Failure.CONTENTION;
            case ErrorCode.DATABASE_NOT_FOUND_WITH_IF_EXISTS_1 -> Failure.LOGIN;
            case ErrorCode.NOT_ENOUGH_RIGHTS_FOR_1, ErrorCode.ADMIN_RIGHTS_REQUIRED -> Failure.RIGHTS;
            default -> Failures.byState(error);
        };
    }
}
