//! What went wrong with a feed. The English is the error's own, which the command line prints too.

use newsvane_service::FeedError;

use crate::language::Language;

pub fn feed_error(error: &FeedError, language: Language) -> String {
    match language {
        Language::English => error.to_string(),
        Language::Chinese => in_chinese(error),
    }
}

/// It leaves out the details that the system and the parsers give only in English.
fn in_chinese(error: &FeedError) -> String {
    match error {
        FeedError::NotAnAddress => "这不是 http 或 https 地址".into(),
        FeedError::PrivateAddress => {
            "该主机位于私有网络，须将其列入 feeds.allowed_ranges 或设置 feeds.allow_private_addresses 才能访问".into()
        }
        FeedError::Unreachable(_) => "无法连接到服务器".into(),
        FeedError::TimedOut(seconds) => format!("服务器未能在 {seconds} 秒内完成响应"),
        FeedError::TooLarge(bytes) => format!("文档超过了 {bytes} 字节的上限"),
        FeedError::TooManyEntries(most) => format!("订阅源的条目超过了 {most} 条的上限"),
        FeedError::OutOfProportion => "订阅源的条目展开后远远超过了文档本身的大小".into(),
        FeedError::EntriesLeftOut(count) => format!("有 {count} 个条目因超过 limits.article_bytes 而被略过"),
        FeedError::NoRoom(count) => {
            format!(
                "读者已达到 feeds.daily_entries 或 feeds.stored_megabytes 的上限，有 {count} 个条目暂未收取"
            )
        }
        FeedError::Empty => "文档是空的".into(),
        FeedError::Redirects => "服务器的重定向没有指向任何文档".into(),
        FeedError::Status { status, .. } => format!("服务器返回了 HTTP 状态码 {status}"),
        FeedError::UnknownEncoding(name) => format!("无法识别编码“{name}”"),
        FeedError::WrongEncoding(name) => format!("文本不是有效的 {name}：文档已损坏，或没有声明真实的编码"),
        FeedError::Malformed { line, .. } => format!("文档第 {line} 行格式有误或不完整"),
        FeedError::NotAFeed => "这不是 RSS、Atom 或 JSON 订阅源".into(),
        FeedError::NoFeedFound => "这不是订阅源，页面中也没有订阅源的链接".into(),
        FeedError::NotOpml => "这不是 OPML 订阅列表".into(),
        FeedError::Bug => "newsvane 处理此订阅源时出错，这是程序缺陷，请查看服务器日志".into(),
    }
}
