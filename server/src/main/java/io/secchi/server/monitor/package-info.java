/** What an operator sees of a running server: the audit log, metrics and health. */
package io.secchi.server.monitor;
