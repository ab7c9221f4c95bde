//! The layout, signing in and failures.

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    skip_to_content: "Skip to the content", "跳到正文";
    sections: "Sections", "栏目";
    for_you: "For you", "为你推荐";
    trending: "Trending", "热门";
    latest: "Latest", "最新";
    topics: "Topics", "话题";
    interests: "My interests", "我的兴趣";
    saved: "Saved", "收藏";
    history: "History", "历史";
    feeds: "Feeds", "订阅源";
    search: "Search", "搜索";
    settings: "Settings", "设置";
    console: "Console", "控制台";
    signed_in_as(reader): "Signed in as {reader}", "当前读者：{reader}";

    sign_in: "Sign in", "登录";
    sign_out: "Sign out", "退出登录";
    sign_in_help:
        "Open the link that you were sent, or paste a key. The server printed an admin key when it first started.",
        "请打开收到的登录链接，或粘贴密钥。服务器首次启动时会显示管理员密钥。";
    sign_in_confirm: "This link signs you in. Go on only if you asked for it.", "此链接将为你登录。请确认它是你本人索取的。";
    sign_in_refused:
        "That key does not work here. It may have expired or been revoked; site and monitor keys cannot sign in.",
        "该密钥无法登录：它可能已过期或被撤销；站点密钥和监控密钥不能用于登录。";
    key: "Key", "密钥";
    read_as: "Reader’s name (optional, with an admin key)", "读者名称（可选，仅限管理员密钥）";

    failed_input: "That did not work", "操作未能完成";
    failed_forbidden: "You may not do that", "你没有权限进行此操作";
    failed_forged: "That form is out of date. Go back, reload the page and try again.", "表单已失效。请返回并刷新页面后重试。";
    failed_missing: "There is no such page or article", "没有找到该页面或文章";
    failed_busy: "The server cannot answer just now. Try again shortly.", "服务器暂时无法响应，请稍后重试。";
    failed_internal: "The server failed. Its log has the cause.", "服务器出错了，原因见日志。";
    front_page_link: "To the front page", "返回首页";
}
