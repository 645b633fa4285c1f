package io.secchi.console;

import io.secchi.catalog.Json;
import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TextTruncation;
import io.secchi.catalog.storage.OutageException;
import io.secchi.report.PageData;
import io.secchi.report.PageTemplate;
import io.secchi.server.ServerAccess;
import io.secchi.server.auth.AuthenticatedUser;
import io.secchi.server.monitor.ServerEvent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every request passes here. Only the page itself, which holds no data, is served before the caller
 * is known, so a new path cannot forget to ask.
 */
final class ConsoleHandler extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(ConsoleHandler.class);
  private static final int LONGEST_LOGGED_CALL = 64;

  private final ServerAccess access;
  private final Reply page;
  private final BrowserGuard guard;
  private final SessionCookie cookie;
  private final LiveViews views;
  private final TriageRequests triage;

  ConsoleHandler(ServerAccess access, ConsoleLake lake, Executor queryThreads) {
    this.access = access;
    PageTemplate template = PageTemplate.ofConsole();
    page = Reply.html(template.start() + template.end());
    guard = new BrowserGuard(access, template.policy());
    cookie = new SessionCookie(access.tls().isPresent(), access.settings().auth().tokenLifetime());
    views = new LiveViews(lake, queryThreads);
    triage = new TriageRequests(access, lake);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    guard.protect(response.getHeaders());
    answer(request).send(response, callback);
    return true;
  }

  private Reply answer(Request request) {
    String call = request.getMethod() + " " + request.getHttpURI().getPath();
    try {
      guard.requireOwnHost(request);
      if (call.equals("GET /") || call.equals("HEAD /")) {
        return page;
      }
      guard.requireOwnPage(request);
      if (!request.getMethod().equals("GET")) {
        guard.requireJson(request);
      }
      if (call.equals("DELETE /api/session")) {
        return cookie.clear(Reply.empty(HttpStatus.NO_CONTENT_204));
      }
      return route(call, request, identify(request));
    } catch (HttpRefusal refusal) {
      Optional<String> user = access.authenticator().claimedUser(cookie.authorization(request));
      String shown = TextTruncation.cut(call, LONGEST_LOGGED_CALL);
      access
          .events()
          .accept(new ServerEvent.Refusal(user, addressOf(request), shown, refusal.reason()));
      return refusal.reply();
    } catch (SecchiException e) {
      return new HttpRefusal(e).reply();
    } catch (OutageException e) {
      return Reply.error(
          HttpStatus.SERVICE_UNAVAILABLE_503, "The lake's storage cannot be reached.");
    } catch (RuntimeException e) {
      LOG.error("The console failed to answer a request", e);
      return Reply.error(
          HttpStatus.INTERNAL_SERVER_ERROR_500, "The server failed. Its log says why.");
    }
  }

  private Reply route(String call, Request request, AuthenticatedUser user) {
    return switch (call) {
      case "GET /api/session" -> session(user);
      case "POST /api/session" ->
          user.token().map(token -> cookie.set(session(user), token)).orElse(session(user));
      case "GET /api/incidents" -> views.incidents(request, user);
      case "GET /api/incident" -> views.incident(request, user);
      case "GET /api/tables" -> views.tables(request, user);
      case "GET /api/table" -> views.table(request, user);
      case "POST /api/triage" -> triage.apply(request, user, addressOf(request));
      default -> Reply.error(HttpStatus.NOT_FOUND_404, "The console has no such address.");
    };
  }

  private AuthenticatedUser identify(Request request) {
    try {
      AuthenticatedUser user =
          access.authenticator().authenticate(cookie.authorization(request), addressOf(request));
      if (user.token().isPresent()) {
        access.events().accept(new ServerEvent.SignIn(user.name(), addressOf(request)));
      }
      return user;
    } catch (SecchiException e) {
      throw new HttpRefusal(e);
    }
  }

  private Reply session(AuthenticatedUser user) {
    return Reply.json(
        Json.MAPPER
            .createObjectNode()
            .put("user", access.hasUsers() ? user.name() : null)
            .put("hides_values", !user.grants().values())
            .put("triage_obstacle", triage.obstacle(user).orElse(null))
            .set("limits", PageData.limits()));
  }

  private static InetAddress addressOf(Request request) {
    return ((InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress())
        .getAddress();
  }
}
