package dev.tidemark.notify;

import dev.tidemark.Misuse;
import dev.tidemark.control.Events;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** One recipient of mail, with the server and the login through which it is reached. */
final class Mailbox implements Channel {
    private static final Pattern ADDRESS = Pattern.compile("[\\w!#$%&'*+/=?^`{|}~.-]+@[A-Za-z0-9.-]+");
    private static final int SMTP_PORT = 25;
    private static final int SMTPS_PORT = 465;

    final String host;
    final int port;
    final boolean tls;
    final String user;
    final String password;
    final String to;

    /** Empty leaves it to this machine's name. */
    final String from;

    private Mailbox(Url url, String user, String password, String from, String to) {
        this.tls = url.scheme().equals("smtps");
        this.host = url.host();
        this.port = url.port(tls ? SMTPS_PORT : SMTP_PORT);
        this.user = user;
        this.password = password;
        this.from = from.isEmpty() && ADDRESS.matcher(user).matches() ? user : from;
        this.to = to;
    }

    /** One for each recipient, so that an address that the server rejects holds up no other. */
    static List<Channel> of(Url url) {
        String user = url.user();
        String password = url.password();
        String from = "";
        List<String> recipients = new ArrayList<>();
        for (Map.Entry<String, String> parameter : url.parameters()) {
            String value = parameter.getValue();
            switch (parameter.getKey()) {
                case "to" -> List.of(value.split("[,;]", -1)).forEach(one -> recipients.add(address("to", one)));
                case "from" -> from = address("from", value);
                case "username" -> user = value;
                case "password" -> password = value;
                // The name is not quoted: after a bare & in a password, it is the password's end.
                default ->
                    throw new Misuse("a mail address takes only the parameters to, from, username and password.");
            }
        }
        if (recipients.isEmpty()) {
            throw new Misuse("mail needs a recipient. End the address with ?to=you@example.com.");
        }
        if (user.isEmpty() != password.isEmpty()) {
            throw new Misuse("a mail server's login needs both a user and a password.");
        }
        List<Channel> mailboxes = new ArrayList<>();
        for (String to : recipients) {
            mailboxes.add(new Mailbox(url, user, password, from, to));
        }
        return mailboxes;
    }

    private static String address(String parameter, String text) {
        if (!ADDRESS.matcher(text.strip()).matches()) {
            throw new Misuse("'" + parameter + "' must be a plain mail address, such as you@example.com.");
        }
        return text.strip();
    }

    @Override
    public String kind() {
        return "mail to " + to;
    }

    @Override
    public String identity() {
        return host + ":" + port + " " + to;
    }

    @Override
    public void send(Events.Logged event, ZoneId zone) {
        Smtp.send(this, event, zone);
    }
}
