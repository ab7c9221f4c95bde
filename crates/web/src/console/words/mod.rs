//! What the console says, in each language. Its templates know it as `t`.

mod editing;
mod meaning;
mod measuring;
mod ranking;

use crate::language::{Language, phrases};
use crate::visit::Visit;

#[derive(Clone, Copy)]
pub struct Words(pub Language);

impl Words {
    pub fn of(visit: &Visit) -> Self {
        Self(visit.t.0)
    }
}

phrases! {
    for Words;
    sections: "Console", "控制台";
    traffic: "Traffic", "流量";
    experiments: "A/B tests", "A/B 测试";
    ranker: "Ranker", "排序模型";
    lists: "Readers’ lists", "读者列表";
    curation: "Pins and hiding", "置顶与隐藏";
    feed_health: "Feed health", "订阅源状态";
    in_utc: "Times are in UTC.", "时间均为 UTC。";
    degraded:
        "The database is not answering, or this server is not keeping up with it. Lists and figures may be out of date.",
        "数据库没有响应，或本服务器未能跟上。列表和数据可能不是最新的。";
    shared_address(address):
        "This request came through {address}, and the visitors behind it cannot be told apart: they share one set of limits. \
         If it is your proxy, list it in server.proxies and have it send X-Forwarded-For.",
        "本次请求经由 {address} 转发，无法区分其后的访客，他们共用同一份限额。\
         如果这是你的代理，请把它列入 server.proxies，并让它发送 X-Forwarded-For。";
    replaying: "The log is being replayed. These figures will change when that ends.", "正在重放日志，完成后这些数据会更新。";
    working: "Working this out…", "正在计算…";
    updating: "Newer figures are on their way.", "正在更新。";
    as_of(time): "As of {time}.", "截至 {time}。";
    previous: "Previous", "上一页";
    next: "Next", "下一页";
    page_of(page, pages): "Page {page} of {pages}", "第 {page} 页，共 {pages} 页";
}
