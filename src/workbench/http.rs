//! As much HTTP as one local page needs: one bounded request for each connection.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use crate::limits::size;
use crate::rpc::Caller;

const LARGEST_HEAD: usize = 64 << 10;
const LARGEST_BODY: usize = 4 << 20;
const MOST_HEADERS: usize = 100;
const MOST_CONNECTIONS: usize = 128;
const IO_TIMEOUT: Duration = Duration::from_secs(10);
/// Requests parse content and run scripts, which need as deep a stack as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// For whatever is not the page itself. Even when opened in a tab, it runs no script and loads nothing.
const INERT: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub(super) struct Request {
    pub method: String,
    /// Without the query.
    pub path: String,
    pub body: Vec<u8>,
    pub caller: Caller,
    headers: Vec<(String, String)>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

pub(super) struct Response {
    /// The code and its reason.
    pub status: &'static str,
    pub content_type: &'static str,
    /// The `Content-Security-Policy`.
    pub policy: &'static str,
    pub body: Cow<'static, [u8]>,
}

impl Response {
    pub fn ok(content_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Response {
        Response { status: "200 OK", content_type, policy: INERT, body: body.into() }
    }

    pub fn refusal(status: &'static str, reason: impl std::fmt::Display) -> Response {
        Response { status, ..Response::ok("text/plain; charset=utf-8", format!("{reason}\n").into_bytes()) }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let head = format!(
            "HTTP/1.1 {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nContent-Security-Policy: {}\r\n\
             X-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n\
             Cache-Control: no-cache\r\nConnection: close\r\n\r\n",
            self.status,
            self.content_type,
            self.body.len(),
            self.policy,
        );
        stream.write_all(head.as_bytes())?;
        stream.write_all(&self.body)
    }
}

pub(super) fn serve(listener: &TcpListener, answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> ! {
    let answer = Arc::new(answer);
    loop {
        let Ok((stream, _)) = listener.accept() else {
            // Out of file descriptors, most likely: give the open connections time to end.
            std::thread::sleep(Duration::from_millis(50));
            continue;
        };
        if Arc::strong_count(&answer) > MOST_CONNECTIONS {
            _ = Response::refusal("503 Service Unavailable", "too many connections are open").write(&stream);
            continue;
        }
        let answer = answer.clone();
        _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || handle_connection(&stream, &*answer));
    }
}

fn handle_connection(stream: &TcpStream, answer: &impl Fn(&Request) -> Response) -> io::Result<()> {
    stream.set_read_timeout(Some(IO_TIMEOUT))?;
    stream.set_write_timeout(Some(IO_TIMEOUT))?;
    stream.set_nodelay(true)?;
    // A browser opens connections ahead of need, and must not find a refusal waiting in one.
    if stream.peek(&mut [0])? == 0 {
        return Ok(());
    }
    let response = match read(stream) {
        Ok(request) => answer(&Request { caller: caller_on(stream)?, ..request }),
        Err(refusal) => refusal,
    };
    response.write(stream)?;
    // Closing with input unread resets the connection, and the client would lose the response.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(4 * LARGEST_BODY as u64), &mut io::sink())?;
    Ok(())
}

fn caller_on(stream: &TcpStream) -> io::Result<Caller> {
    let stream = stream.try_clone()?;
    Ok(Caller { has_left: Some(Arc::new(move || is_closed(&stream).unwrap_or(true))) })
}

/// Whether the other end has closed the connection. It does not wait.
fn is_closed(stream: &TcpStream) -> io::Result<bool> {
    stream.set_nonblocking(true)?;
    let waiting = stream.peek(&mut [0]);
    stream.set_nonblocking(false)?;
    match waiting {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(false),
        other => Ok(other? == 0),
    }
}

fn malformed(reason: impl std::fmt::Display) -> Response {
    Response::refusal("400 Bad Request", format!("cannot read the request: {reason}"))
}

fn read(mut stream: &TcpStream) -> Result<Request, Response> {
    let mut reader = BufReader::new(stream);
    let mut request = read_head(&mut reader)?;
    if request.header("transfer-encoding").is_some() {
        return Err(Response::refusal("411 Length Required", "send the body with a Content-Length"));
    }
    let length: u128 = request.header("content-length").map_or(Ok(0), str::parse).map_err(malformed)?;
    if length > LARGEST_BODY as u128 {
        let reason = format!("the request is larger than the limit of {}", size(LARGEST_BODY));
        return Err(Response::refusal("413 Content Too Large", reason));
    }
    if request.header("expect").is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(malformed)?;
    }
    request.body = vec![0; length as usize];
    reader.read_exact(&mut request.body).map_err(malformed)?;
    Ok(request)
}

fn read_head(reader: &mut impl BufRead) -> Result<Request, Response> {
    let mut head = Vec::new();
    let mut bounded = reader.take(LARGEST_HEAD as u64);
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if bounded.read_until(b'\n', &mut head).map_err(malformed)? > 0 {
            continue;
        } else if head.len() < LARGEST_HEAD {
            return Err(malformed("it ends early"));
        }
        let reason = format!("the headers are larger than the limit of {}", size(LARGEST_HEAD));
        return Err(Response::refusal("431 Request Header Fields Too Large", reason));
    }
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).map_err(malformed)?;
    let text = |header: &httparse::Header<'_>| String::from_utf8_lossy(header.value).trim().to_owned();
    Ok(Request {
        method: parsed.method.unwrap_or_default().to_owned(),
        path: parsed.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned(),
        body: Vec::new(),
        caller: Caller::default(),
        headers: parsed.headers.iter().map(|header| (header.name.to_owned(), text(header))).collect(),
    })
}
