/**
 * The listening socket and what bounds it: TLS, connections, calls and threads. It knows no SQL.
 */
package io.secchi.server.transport;
