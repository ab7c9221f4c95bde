//! Topics, interests, feeds, the first run and settings.

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    about_topics: "What the news is about, found from the articles themselves.", "从文章中自动归纳出的新闻话题。";
    no_topics: "Topics appear once there are enough articles with text.", "文章足够多之后，这里会显示话题。";
    topic_number(number): "Topic {number}", "话题 {number}";
    share_of_news(percent): "{percent}% of the news", "占新闻的 {percent}%";
    rising(points): "▲ Rising: share of reads +{points} pt", "▲ 升温，阅读占比 +{points} 个百分点";
    falling(points): "▼ Falling: share of reads −{points} pt", "▼ 降温，阅读占比 −{points} 个百分点";
    steady: "Steady", "平稳";
    follow: "Follow", "关注";
    unfollow: "Unfollow", "取消关注";
    mute: "Mute", "屏蔽";
    unmute: "Unmute", "取消屏蔽";
    remove: "Remove", "移除";

    tracked: "What you read about", "你在读什么";
    about_interests:
        "Learnt from your reading. Muting one keeps its stories out of your lists; removing one forgets that you read about it.",
        "这些兴趣来自你的阅读。屏蔽后不再推荐相关文章；移除则会忘掉你读过这类文章。";
    no_interests: "None yet. Read a few articles, or follow some words below.", "还没有兴趣。读几篇文章，或在下方关注一些词语。";
    strength: "Strength", "强度";
    interest_facts(reads, age): "Articles read: {reads} · the latest {age}", "已读 {reads} 篇 · 最近一次：{age}";
    drift: "How your reading has drifted", "阅读话题的变化";
    about_drift: "Each bar is the mix of topics in one period of your reading.", "每根柱子表示一段时间内你所读话题的构成。";
    expected: "Next", "预测";
    other_topics: "Other topics", "其他话题";
    your_choices: "Followed and muted", "关注与屏蔽";
    following: "Following", "已关注";
    muted: "Muted", "已屏蔽";
    muted_source: "Muted source", "已屏蔽来源";
    subjects: "Subjects, with commas between them", "主题，用逗号分隔";
    subjects_example: "solar power, chess", "太阳能，围棋";

    welcome: "Make this paper yours", "打造你自己的报纸";
    welcome_feeds: "1. Add your sources", "1. 添加新闻来源";
    welcome_topics: "2. Choose some topics", "2. 选择话题";
    welcome_feed_count(count): "Feeds that you follow: {count}. Add more, or go on below.", "已订阅 {count} 个源。可以继续添加，或进入下一步。";
    welcome_has_news: "There is news here already, so this step is optional.", "这里已经有新闻了，这一步可以跳过。";
    welcome_waiting: "Your feeds are being fetched. Reload in a few seconds.", "正在抓取订阅源，请几秒后刷新。";
    welcome_failing(count): "Feeds that could not be fetched: {count}.", "有 {count} 个订阅源抓取失败。";
    see_why: "See why", "查看原因";
    choose_topics: "choose some topics", "选择一些话题";
    start_reading: "Start reading", "开始阅读";

    about_feeds:
        "No other reader is shown the articles of your feeds, though whoever runs this server can read its files.",
        "你的订阅源中的文章不会显示给其他读者，但运行这台服务器的人可以读取它的文件。";
    who_can_read:
        "Whoever runs this server can read its files, which hold your feeds and what you read, and can make a link that signs in as you.",
        "运行这台服务器的人可以读取它的文件，其中有你的订阅源和阅读记录，也可以生成以你的身份登录的链接。";
    feed_address: "The address of a feed or of a site", "订阅源或网站的地址";
    folder: "Folder (optional)", "文件夹（可选）";
    name: "Name", "名称";
    add: "Add", "添加";
    opml_file: "Or an OPML file from another reader", "或从其他阅读器导出的 OPML 文件";
    import: "Import", "导入";
    export_opml: "Export as OPML", "导出 OPML";
    imported(new, skipped): "Feeds added: {new}. Left out, as not web addresses: {skipped}.", "已添加 {new} 个订阅源；{skipped} 个因不是网址而跳过。";
    not_added: "That could not be added:", "未能添加：";
    unfiled: "Not in a folder", "未分类";
    feed_facts(entries, age): "Entries: {entries} · fetched {age}", "{entries} 篇文章 · 抓取于 {age}";
    feed_waiting: "Not fetched yet", "尚未抓取";
    feed_failing: "The last fetch failed:", "上次抓取失败：";
    edit: "Edit", "编辑";
    keep_changes: "Save changes", "保存修改";
    refresh: "Fetch now", "立即抓取";
    unsubscribe: "Unsubscribe", "退订";

    theme: "Theme", "外观";
    theme_auto: "As the device", "跟随系统";
    theme_light: "Light", "浅色";
    theme_dark: "Dark", "深色";
    atom: "For you, in another reader app", "在其他阅读器中订阅“为你推荐”";
    about_atom: "A private Atom feed of your front page. Anybody who has its address can read it.", "你的首页的私密 Atom 订阅源。任何拿到地址的人都能阅读。";
    atom_address: "Its address", "订阅地址";
    atom_on: "Make an address", "生成地址";
    atom_renew: "Replace the address", "更换地址";
    atom_off: "Turn it off", "关闭";
    invite: "Invite a reader", "邀请读者";
    about_invite: "Whoever opens the link is signed in as that reader, until it expires.", "在有效期内，打开链接的人将以该读者的身份登录。";
    tell_invited:
        "The console will not show you their feeds, articles or interests. But whoever runs a server can read its files, and they are told so.",
        "控制台不会向你显示对方的订阅源、文章和兴趣。但运行服务器的人可以读取它的文件，对方也会被告知这一点。";
    valid_days: "Days", "有效天数";
    make_link: "Make a link", "生成链接";
    link_for(reader): "The link for {reader}", "{reader} 的登录链接";
    keyboard: "Keyboard", "键盘快捷键";
    key_move: "Next and previous story", "下一篇、上一篇";
    key_open: "Open it", "打开";
    your_data: "Your data", "你的数据";
    download_data: "Download all of it", "下载全部数据";
    erase_data: "Erase all of it…", "删除全部数据…";
    about_erasing: "Your history, interests, saved articles and feeds go for good. You are signed out on every device, and your links stop working.", "你的历史、兴趣、收藏和订阅源将被永久删除。所有设备都会退出登录，你的链接也会失效。";
    erase_now: "Erase and sign out", "删除并退出";
}
