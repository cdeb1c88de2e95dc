package dev.tidemark.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.internet.MimeMessage;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MailTest extends AlertScenario {
    private static final String STORE_PASSWORD = "only-for-this-test";

    private static KeyStore certificate;

    private GreenMail mail;

    /** GreenMail's own certificate names no host, so that no careful client would accept it. */
    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("mail.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process made = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=mail",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start();
        assertThat(made.waitFor()).isZero();
        System.setProperty("greenmail.tls.keystore.file", store.toString());
        System.setProperty("greenmail.tls.keystore.password", STORE_PASSWORD);
        certificate = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
    }

    private int serve(String protocol) {
        var setup = new ServerSetup(0, "127.0.0.1", protocol).dynamicPort();
        setup.setServerStartupTimeout(60_000);
        mail = new GreenMail(setup);
        mail.start();
        mail.setUser("etl@example.com", "etl", "p@ss&word");
        return (protocol.equals("smtp") ? mail.getSmtp() : mail.getSmtps()).getPort();
    }

    @AfterEach
    void stopMail() {
        if (mail != null) {
            mail.stop();
        }
    }

    @Test
    void eachRecipientGetsTheEventAsPlainText() throws Exception {
        notifying("{to: 'smtp://127.0.0.1:%d?to=dba+etl@example.com,ops@example.com&from=etl@example.com'}"
                .formatted(serve("smtp")));
        tidemark("status");
        log(warehouse, "<b>größe</b>\r\n.\r\nBcc: else@example.com");
        tidemark("run", "items");

        assertThat(mail.getReceivedMessages())
                .extracting(message -> message.getHeader("To", ","))
                .containsExactlyInAnyOrder("dba+etl@example.com", "ops@example.com");
        MimeMessage message = mail.getReceivedMessages()[0];
        assertThat(message.getSubject()).isEqualTo("Tidemark check.failed: items");
        assertThat(message.getHeader("From", ",")).isEqualTo("etl@example.com");
        assertThat(message.getHeader("Bcc")).isNull();
        assertThat(message.getContentType()).startsWith("text/plain");
        assertThat((String) message.getContent()).startsWith("<b>größe</b>\r\n.\r\nBcc: else@example.com");
        assertThat(waiting()).isZero();
    }

    @Test
    void aWrongPasswordIsNotShownAndLosesNothing() throws Exception {
        notifying("{to: 'smtp://etl:{{env:PASSWORD}}@127.0.0.1:%d?to=dba@example.com'}".formatted(serve("smtp")));
        environment.put("PASSWORD", "wr0ng");
        assertThat(fails("run", "lost"))
                .contains("notify 1 (mail to dba@example.com): its server refused the login. Tidemark keeps 1 alert")
                .doesNotContain("wr0ng");

        environment.put("PASSWORD", "p@ss&word");
        tidemark("run", "items");
        assertThat(mail.getReceivedMessages()).hasSize(1);
        assertThat(mail.getReceivedMessages()[0].getHeader("From", ",")).startsWith("tidemark@");
    }

    @Test
    void smtpsTalksOnlyToAServerThatProvesItsName() throws Exception {
        int port = serve("smtps");
        String entry = "{to: 'smtps://%s:%d?to=dba@example.com&username=etl&password=p%%40ss%%26word'}";
        notifying(entry.formatted("127.0.0.1", port));
        assertThat(fails("run", "lost")).contains("TLS failed");

        SSLContext usual = SSLContext.getDefault();
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(certificate);
        var trusting = SSLContext.getInstance("TLS");
        trusting.init(null, trust.getTrustManagers(), null);
        SSLContext.setDefault(trusting);
        try {
            notifying(entry.formatted("localhost", port));
            assertThat(tidemark("run", "items").err()).contains("TLS failed");
            assertThat(mail.getReceivedMessages()).isEmpty();

            notifying(entry.formatted("127.0.0.1", port));
            tidemark("run", "items");
            assertThat(mail.getReceivedMessages())
                    .extracting(MimeMessage::getSubject)
                    .containsExactly("Tidemark run.failed: lost");
        } finally {
            SSLContext.setDefault(usual);
        }
    }

    @Test
    void aPasswordLeavesThisMachineOnlyOverVerifiedTls() {
        var mailbox = (Mailbox) Mailbox.of(Url.parse("smtp://etl:secret@mail.example.com:587?to=dba@example.com"))
                .get(0);
        assertThat(Smtp.properties(mailbox))
                .containsEntry("mail.smtp.starttls.required", "true")
                .doesNotContainKeys("mail.smtp.ssl.trust", "mail.smtp.ssl.checkserveridentity");
    }
}
