package dev.tidemark.notify;

import dev.tidemark.config.Times;
import dev.tidemark.control.Events;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.time.ZoneId;
import java.util.Properties;
import java.util.Set;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;

/** Sends an event as a mail in plain text. Only this class loads the mail library. */
final class Smtp {
    private static final Set<String> THIS_MACHINE = Set.of("localhost", "127.0.0.1", "[::1]");

    /** Answers about a message's size or content. */
    private static final Set<Integer> REFUSALS = Set.of(552, 554);

    private Smtp() {}

    static void send(Mailbox mailbox, Events.Logged event, ZoneId zone) {
        try {
            var mail = new MimeMessage(Session.getInstance(properties(mailbox)));
            mail.setFrom();
            mail.setRecipients(Message.RecipientType.TO, mailbox.to);
            mail.setSubject(Wording.headline(event), "UTF-8");
            mail.setHeader("Auto-Submitted", "auto-generated");
            mail.setHeader("X-Tidemark-Event", String.valueOf(event.id()));
            mail.setText(
                    "%s\n\nEvent %d, %s, at %s %s.\n"
                            .formatted(event.message(), event.id(), event.level(), Times.clock(event.at(), zone), zone),
                    "UTF-8");
            if (mailbox.user.isEmpty()) {
                Transport.send(mail);
            } else {
                Transport.send(mail, mailbox.user, mailbox.password);
            }
        } catch (MessagingException e) {
            throw undelivered(e);
        }
    }

    static Properties properties(Mailbox mailbox) {
        var properties = new Properties();
        if (mailbox.from.isEmpty()) {
            properties.put("mail.user", "tidemark");
        } else {
            properties.put("mail.from", mailbox.from);
        }
        properties.put("mail.smtp.host", mailbox.host);
        properties.put("mail.smtp.port", String.valueOf(mailbox.port));
        for (String wait : new String[] {"connectiontimeout", "timeout", "writetimeout"}) {
            properties.put("mail.smtp." + wait, String.valueOf(Channel.PATIENCE.toMillis()));
        }
        if (mailbox.tls) {
            properties.put("mail.smtp.ssl.enable", "true");
        } else if (!mailbox.password.isEmpty() && !THIS_MACHINE.contains(mailbox.host)) {
            // A password crosses a network only encrypted, to a server that proved its name.
            properties.put("mail.smtp.starttls.enable", "true");
            properties.put("mail.smtp.starttls.required", "true");
        } else {
            // As between mail servers: a relay's own certificate is better than the plain text that would do too.
            properties.put("mail.smtp.starttls.enable", "true");
            properties.put("mail.smtp.ssl.trust", "*");
            properties.put("mail.smtp.ssl.checkserveridentity", "false");
        }
        return properties;
    }

    private static Undelivered undelivered(MessagingException fault) {
        if (fault instanceof AuthenticationFailedException) {
            return new Undelivered("its server refused the login", false);
        }
        if (fault instanceof SMTPSendFailedException failed && failed.getReturnCode() > 0) {
            int code = failed.getReturnCode();
            return new Undelivered(
                    "its server answered " + code + " to the sender or the message", REFUSALS.contains(code));
        }
        if (fault.getNextException() instanceof SMTPAddressFailedException failed) {
            return new Undelivered("its server answered " + failed.getReturnCode() + " to the recipient", false);
        }
        if (String.valueOf(fault.getMessage()).startsWith("STARTTLS is required")) {
            return new Undelivered("its server offers no STARTTLS, without which no password is sent", false);
        }
        return Undelivered.unreachable(fault);
    }
}
