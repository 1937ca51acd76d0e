package dev.tideline.common.db;

import java.util.List;

/**
 * Why a login may not see every row or true value of a table. Both texts are clauses with no full stop.
 *
 * @param cause such as "row-level security on public.permit applies to the login"
 * @param remedy what an administrator can do about it, such as "give the login BYPASSRLS"
 * @param columns the columns that are masked; none if the cause holds whichever columns are read
 */
public record Hidden(String cause, String remedy, List<String> columns) {}
