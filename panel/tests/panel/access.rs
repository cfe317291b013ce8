use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::fixture::{TOKEN, TestFixture, with_timeout};

const UPGRADE_HEADERS: &str =
    "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a\r\n";

async fn get_status(fixture: &TestFixture, path: &str, headers: &str) -> u16 {
    let mut stream = BufReader::new(TcpStream::connect(&fixture.host).await.unwrap());
    stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n").as_bytes()).await.unwrap();
    let line = with_timeout(stream.lines().next_line()).await.unwrap().unwrap();
    line.split(' ').nth(1).unwrap().parse().unwrap()
}

#[tokio::test]
async fn page_and_socket_require_token() {
    let fixture = TestFixture::start().await;
    let host = format!("Host: {}\r\n", fixture.host);
    assert_eq!(get_status(&fixture, &format!("/?token={TOKEN}"), &host).await, 200);
    for path in ["/", "/?token=", "/?token=secre", "/?token=secreT", "/socket?chat=a"] {
        assert_eq!(get_status(&fixture, path, &format!("{host}{UPGRADE_HEADERS}")).await, 401, "{path}");
    }
}

#[tokio::test]
async fn rejects_foreign_origin_and_host_despite_valid_token() {
    let fixture = TestFixture::start().await;
    let path = format!("/socket?chat=a&token={TOKEN}");
    let headers = |host: &str, origin: &str| format!("Host: {host}\r\nOrigin: http://{origin}\r\n{UPGRADE_HEADERS}");
    assert_eq!(get_status(&fixture, &path, &headers(&fixture.host, &fixture.host)).await, 101);
    assert_eq!(get_status(&fixture, &path, &headers(&fixture.host, "127.0.0.1:1")).await, 403);
    assert_eq!(get_status(&fixture, &path, &headers("site.example", "site.example")).await, 403);
}
